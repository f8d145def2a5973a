import factory

from audit.chain import system
from config.shops import open_shop
from merchants.models import Member, Shop
from merchants.roles import Role
from merchants.services import add_member
from merchants.tenancy import in_shop

SETUP = system("test")


class ShopFactory(factory.Factory):
    class Meta:
        model = Shop

    slug = factory.Sequence(lambda n: f"shop-{n}")
    name = factory.LazyAttribute(lambda shop: shop.slug.title())
    language = "en"
    time_zone = "America/New_York"

    @classmethod
    def _create(cls, model_class, **fields):
        return open_shop(actor=SETUP, **fields)


class MemberFactory(factory.Factory):
    class Meta:
        model = Member

    shop = factory.SubFactory(ShopFactory)
    role = Role.CLERK
    name = factory.LazyAttribute(lambda member: f"Test {member.role}")
    email = factory.LazyAttributeSequence(lambda member, n: f"{member.role}{n}@{member.shop.slug}.example")

    @classmethod
    def _create(cls, model_class, **fields):
        with in_shop(fields["shop"]):
            return add_member(actor=SETUP, **fields)
